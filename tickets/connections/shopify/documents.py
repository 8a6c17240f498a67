"""Everything that is asked of Shopify. Values travel as variables, never in this text.

Shopify refuses a query that could cost over 1,000 points: one for each object, times the size of
each page around it. So orders come with their first few lines, and the rest are fetched apart.
"""

VERSION = "2026-10"

_MONEY = "fragment Paid on MoneyBag { presentmentMoney { amount } }"

_LINES = """
fragment Lines on LineItemConnection {
  nodes {
    id sku name quantity currentQuantity
    originalUnitPriceSet { ...Paid }
    discountAllocations { allocatedAmountSet { ...Paid } }
    taxLines { priceSet { ...Paid } }
  }
  pageInfo { hasNextPage endCursor }
}"""

_TRANSACTION = """
fragment Transaction on OrderTransaction {
  id kind status gateway manualPaymentGateway
  amountSet { ...Paid }
  parentTransaction { id }
}"""

_REFUND = """
fragment Refund on Refund { id note transactions(first: 50) { nodes { ...Transaction } } }"""

_ADDRESS = """
fragment Address on MailingAddress {
  name firstName lastName company address1 address2 city provinceCode zip countryCodeV2 phone
}"""

_ORDER = """
fragment Order on Order {
  id name email createdAt cancelledAt taxesIncluded presentmentCurrencyCode
  displayFinancialStatus displayFulfillmentStatus
  totalPriceSet { ...Paid }
  totalReceivedSet { ...Paid }
  totalOutstandingSet { ...Paid }
  totalDiscountsSet { ...Paid }
  totalTaxSet { ...Paid }
  totalShippingPriceSet { ...Paid }
  billingAddress { name }
  shippingAddress { ...Address }
  disputes { status }
  transactions { ...Transaction }
  fulfillments {
    status displayStatus createdAt deliveredAt estimatedDeliveryAt
    trackingInfo { company number url }
  }
  lineItems(first: 5) { ...Lines }
}"""

ACCESS = "query Access { currentAppInstallation { accessScopes { handle } } }"

ORDERS = f"""
query Orders($search: String!, $after: String) {{
  orders(query: $search, first: 10, after: $after, sortKey: CREATED_AT, reverse: true) {{
    nodes {{ ...Order }}
    pageInfo {{ hasNextPage endCursor }}
  }}
}} {_ORDER} {_ADDRESS} {_TRANSACTION} {_LINES} {_MONEY}"""

MORE_LINES = f"""
query MoreLines($id: ID!, $after: String) {{
  order(id: $id) {{ lineItems(first: 75, after: $after) {{ ...Lines }} }}
}} {_LINES} {_MONEY}"""

REFUNDS = f"""
query Refunds($id: ID!) {{ order(id: $id) {{ refunds {{ ...Refund }} }} }}
{_REFUND} {_TRANSACTION} {_MONEY}"""

CANCELLATION = """
query Cancellation($id: ID!) {
  node(id: $id) { ... on OrderCancelJobResult { status errors { message } } }
}"""

REFUND = f"""
mutation Refund($input: RefundInput!, $key: String!) {{
  refundCreate(input: $input) @idempotent(key: $key) {{
    refund {{ ...Refund }}
    userErrors {{ message }}
  }}
}} {_REFUND} {_TRANSACTION} {_MONEY}"""

CANCEL = """
mutation Cancel($id: ID!, $refund: Boolean!, $note: String!) {
  orderCancel(
    orderId: $id, reason: CUSTOMER, restock: true, notifyCustomer: false, staffNote: $note,
    refundMethod: { originalPaymentMethodsRefund: $refund }
  ) {
    jobResult { id }
    userErrors: orderCancelUserErrors { message }
  }
}"""

READDRESS = """
mutation Readdress($input: OrderInput!) {
  orderUpdate(input: $input) { userErrors { message } }
}"""
