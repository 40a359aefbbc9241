from django.urls import path
from django.views.generic import TemplateView

urlpatterns = [path("dice/<slug:id>/", TemplateView.as_view(template_name="dice/table.html"))]
