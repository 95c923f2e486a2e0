-- Retention goes by time that the box has counted, and not by dates. See store/ages.py.

CREATE TABLE counted_time (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    seconds REAL NOT NULL,
    clock REAL NOT NULL  -- what the box's clock said at that count, in seconds since 1970
);

ALTER TABLE calls ADD COLUMN ages_from REAL;  -- a count; NULL until the daemon next counts

-- The count starts at the latest call. A gap of over 90 days between two calls was the clock's doing.
UPDATE calls SET ages_from = -earlier.by FROM (
    SELECT id, max(0, total(iif(abs(gap) <= 90 * 86400, gap, 0)) OVER (ORDER BY arrival DESC)) AS by
    FROM (
        SELECT id, rowid AS arrival, (lead(place) OVER (ORDER BY rowid) - place) / 1e6 AS gap FROM calls
    )
) AS earlier WHERE earlier.id = calls.id;

INSERT INTO counted_time SELECT 1, 0, place / 1e6 FROM calls ORDER BY rowid DESC LIMIT 1;

CREATE INDEX calls_by_age ON calls (ages_from);

-- The same for bookings, finished jobs, and recordings whose call has no record.
CREATE TABLE ages (
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    ages_from REAL NOT NULL,
    PRIMARY KEY (kind, name)
) WITHOUT ROWID;
