-- Each event that a browser has delivered, stored or refused, so that none happens twice.
CREATE TABLE receipt (
    token TEXT PRIMARY KEY,
    outcome TEXT NOT NULL  -- what its sender must be told; empty if all went as asked
) WITHOUT ROWID;
INSERT OR IGNORE INTO receipt
    SELECT token, outcome FROM action UNION ALL SELECT token, outcome FROM judgement;
