from realtime.models import Worker as Worker
