from django.db import models


class Roll(models.Model):
    pk = models.CompositePrimaryKey("table", "seq")
    table = models.TextField()
    seq = models.IntegerField()
    request_id = models.TextField()
    pips = models.IntegerField()
