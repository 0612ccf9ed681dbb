"""Stands in for a database: one file for each job, in the folder jobs."""

import json
from pathlib import Path

FOLDER = Path("jobs")


def load(job_id):
    """Gives None if there is no such job."""
    path = FOLDER / f"{job_id}.json"
    return json.loads(path.read_text()) if job_id.isalnum() and path.exists() else None


def save(job_id, job):
    FOLDER.mkdir(exist_ok=True)
    draft = FOLDER / f"{job_id}.tmp"
    draft.write_text(json.dumps(job))
    draft.replace(FOLDER / f"{job_id}.json")
