-- When each concept was merged: the latest decision and reading at the time.
CREATE TABLE concept_merge (
        pk INTEGER PRIMARY KEY,
        concept INTEGER NOT NULL REFERENCES concept,
        counts_as INTEGER NOT NULL REFERENCES concept,
        decision INTEGER NOT NULL,
        reading INTEGER NOT NULL
    );
INSERT INTO concept_merge SELECT NULL, pk, counts_as, 0, 0 FROM concept WHERE counts_as NOT NULL;
ALTER TABLE layer ADD COLUMN counts_as INTEGER REFERENCES layer;
CREATE INDEX decision_undone ON decision (supersedes) WHERE status = 'undone';
-- Documents whose rows in `standing` are out of date.
CREATE TABLE standing_lagging (document INTEGER PRIMARY KEY);
INSERT INTO standing_lagging SELECT DISTINCT document FROM decision;
-- In format 1 the first decision fixed the coders. Where it left nobody out, it was no choice.
DELETE FROM setting WHERE name = 'review coders' AND NOT EXISTS (
    SELECT 1 FROM layer WHERE kind = 'coder' AND pk NOT IN (SELECT value FROM json_each(setting.value))
    AND EXISTS (SELECT 1 FROM reading WHERE reading.layer = layer.pk));
UPDATE OR IGNORE passed SET reviewer = lower(reviewer);
