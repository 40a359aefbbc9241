from django.core.management import call_command


def test_migrating_leaves_no_file_in_the_working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    call_command("migrate", verbosity=0)
    assert list(tmp_path.iterdir()) == []
