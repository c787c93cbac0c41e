"""Running handlers and jobs with no broker."""

import time

from puzzlebus.embedded import local_job
from puzzlebus.runtime.work import Context


class Bystander(Context):
    """A context that belongs to no job, and keeps what it is told."""

    def __init__(self, uploads=None):
        super().__init__()
        self.said, self.kept_data, self._uploads = [], [], uploads or {}

    def progress(self, stage, **facts):
        self.said.append({"stage": stage, **facts})

    def best(self, result, score, note):
        self.said.append({"score": score, "note": note})

    def standing(self):
        return None

    def upload(self, upload_id):
        return self._uploads[upload_id]

    def keep(self, data):
        self.kept_data.append(data)
        return str(len(self.kept_data) - 1)

    def kept(self, name):
        return self.kept_data[int(name)]


def events_of(request):
    return list(local_job(request, None).events())


def cancelled_at(request, is_time):
    """A job's last event, when it is cancelled at the first event that `is_time`."""
    job, give_up = local_job(request, None), time.monotonic() + 300
    for event in job.events():
        if is_time(event) or time.monotonic() > give_up:
            job.cancel()
    return event
