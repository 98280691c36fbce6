-- What one person did to the lexicons in one action, so that it can be taken back.
CREATE TABLE lexicon_change (
    pk INTEGER PRIMARY KEY,
    at TEXT NOT NULL,
    author TEXT NOT NULL,    -- empty without a sign-in
    undone TEXT              -- when
);
CREATE TABLE lexicon_edit (
    change INTEGER NOT NULL REFERENCES lexicon_change,
    concept INTEGER NOT NULL REFERENCES concept,
    earlier INTEGER REFERENCES lexicon,
    later INTEGER REFERENCES lexicon,
    earlier_guideline TEXT NOT NULL,
    later_guideline TEXT NOT NULL,
    PRIMARY KEY (change, concept)
) WITHOUT ROWID;
