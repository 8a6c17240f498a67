const domNode = document.querySelector("[data-schema]");

SwaggerUIBundle({
  domNode,
  url: domNode.dataset.schema,
  defaultModelsExpandDepth: -1,
  validatorUrl: null,
});
