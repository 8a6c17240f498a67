from django.urls import path

from agent.custom import buttons, views

urlpatterns = [
    path("settings/tools/", views.tool_list, name="custom_tools"),
    path("settings/tools/new/<slug:kind>/", views.new_tool, name="new_tool"),
    path("settings/tools/<int:pk>/", views.edit_tool, name="edit_tool"),
    path("settings/tools/<int:pk>/test/", buttons.try_tool, name="try_tool"),
    path("settings/tools/<int:pk>/delete/", views.delete_tool, name="delete_tool"),
    path("inquiries/<int:pk>/tools/", buttons.choose, name="choose_tool"),
    path("inquiries/<int:pk>/tools/<slug:name>/", buttons.use, name="use_tool"),
]
