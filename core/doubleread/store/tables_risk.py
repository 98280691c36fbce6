"""The tables for the risk-factor extractor."""

TABLES: tuple[str, ...] = (
    # The project's one trained model.
    """CREATE TABLE risk_model (
        pk INTEGER PRIMARY KEY AUTOINCREMENT,
        at TEXT NOT NULL,
        origin TEXT NOT NULL,    -- JSON object: what it was trained on
        model TEXT NOT NULL      -- JSON object, as in a model file
    )""",
    """CREATE TABLE ablation (
        job INTEGER PRIMARY KEY REFERENCES job ON DELETE CASCADE,
        at TEXT NOT NULL,
        plan TEXT NOT NULL,      -- JSON object
        basis TEXT NOT NULL,     -- a hash of the readings and lexicons used
        result TEXT              -- JSON object, once it has finished
    )""",
)
