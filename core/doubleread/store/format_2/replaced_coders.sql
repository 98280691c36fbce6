-- When a coder is replaced, the assignment is closed and a new one continues it.
ALTER TABLE assignment ADD COLUMN closed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE assignment ADD COLUMN continues INTEGER REFERENCES assignment;
