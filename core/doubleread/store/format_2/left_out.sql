-- Format 1 also told imports to drop whatever was left out in the project. Now they store it.
UPDATE setting SET value = (
    SELECT json_group_object(entry.key, entry.value) FROM json_each(setting.value) AS entry
    WHERE entry.value NOT NULL OR entry.key NOT IN (
        SELECT name FROM concept WHERE left_out AND setting.name = 'concept names'
        UNION SELECT name FROM layer WHERE left_out AND setting.name = 'coder names'
    )
) WHERE name IN ('concept names', 'coder names');
