from accounts.models import SiteSettings
from tests.support.clients import Person
from tests.support.waiting import eventually


def _rename_site():
    SiteSettings.objects.create(name="Klub Żuk")


def test_a_server_takes_up_a_name_that_another_process_has_saved(own_server):
    http = Person(own_server).http
    assert "Kropki" in http.get("/rules/").text
    own_server.backstage(_rename_site)
    eventually(lambda: "Klub Żuk" in http.get("/rules/").text)
    assert "Klub Żuk cannot be reached" in http.get("/offline/").text
