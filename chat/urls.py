from django.urls import path

from chat import views

app_name = "chat"
urlpatterns = [
    path("messages/", views.conversation_list, name="conversations"),
    path("messages/<nick>/", views.conversation, name="conversation"),
]
