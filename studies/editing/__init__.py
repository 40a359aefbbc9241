"""The small operations by which a study is edited."""
