"""Run by doccano's Python: imports a file into a new project, and exports that project."""

import os
import sys
import zipfile
from pathlib import Path

import backend
import django
from django.core.management import call_command


def main(source, target, relations=""):
    sys.path.insert(0, backend.__path__[0])
    os.environ.update(
        DJANGO_SETTINGS_MODULE="config.settings.base",
        DATABASE_URL=f"sqlite:///{Path('doccano.sqlite3').resolve()}",
        MEDIA_ROOT=str(Path("media").resolve()),
    )
    django.setup()
    call_command("migrate", verbosity=0)
    call_command("create_roles", verbosity=0)

    from data_export.celery_tasks import export_dataset
    from data_import.datasets import load_dataset
    from data_import.pipeline.catalog import JSONL
    from data_import.pipeline.readers import FileName
    from django.contrib.auth.models import User
    from projects.models import SequenceLabelingProject

    user = User.objects.create(username="ana")
    kind = "SequenceLabeling"
    project = SequenceLabelingProject.objects.create(
        name="Test",
        project_type=kind,
        created_by=user,
        allow_overlapping=True,
        use_relation=bool(relations),
    )
    project.add_admin()
    task = "RelationExtraction" if relations else kind
    dataset = load_dataset(task, JSONL(), [FileName(source, source, source)], project)
    dataset.save(user)
    assert not dataset.errors
    with zipfile.ZipFile(export_dataset(project.id, "JSONL")) as archive:
        Path(target).write_bytes(archive.read("ana.jsonl"))


if __name__ == "__main__":
    main(*sys.argv[1:])
