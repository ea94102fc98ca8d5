"""The SQL that writes and reads logs in SQLite.

Each call into SQLite gives up the GIL, and a busy event loop takes up to 5 ms to hand it back.
So a whole batch of writes is one statement, and a whole log is read as one row.
"""

# A batch is written by inserting into the view `writes`. `status` and `due` have statements of
# their own because SQLite rewrites the index of any column that is set, even to the same value.
WRITER = """
PRAGMA temp_store = MEMORY;
PRAGMA cache_size = -32768;
PRAGMA wal_autocheckpoint = 4000;
PRAGMA journal_size_limit = 33554432;

CREATE TEMP VIEW writes (id, head, head_at, entries, checksums, at, status, due, listing, new_table)
    AS SELECT 0, 0, 0, 0, 0, 0, 0, 0, 0, 0;
CREATE TEMP TRIGGER write INSTEAD OF INSERT ON writes BEGIN
    INSERT INTO tables
            (id, invite_code, application, variant, header, checksum, seq, created, updated)
        SELECT NEW.id, json_extract(NEW.new_table, '$[0]'), json_extract(NEW.new_table, '$[1]'),
            json_extract(NEW.new_table, '$[2]'), CAST(json_extract(NEW.new_table, '$[3]') AS BLOB),
            json_extract(NEW.new_table, '$[4]'), 0, NEW.at, NEW.at
        WHERE NEW.new_table IS NOT NULL;
    UPDATE tables SET seq = seq + json_array_length(NEW.entries), failures = 0,
            updated = CASE NEW.entries WHEN '[]' THEN updated ELSE NEW.at END,
            summary = json_extract(NEW.listing, '$[0]'), awaited = json_extract(NEW.listing, '$[1]')
        WHERE id = NEW.id AND seq = NEW.head AND NOT EXISTS (
            SELECT 1 FROM entries WHERE table_id = NEW.id AND seq = NEW.head AND at <> NEW.head_at);
    SELECT RAISE(ABORT, 'another write came first') WHERE changes() = 0;
    UPDATE tables SET status = NEW.status WHERE id = NEW.id AND status IS NOT NEW.status;
    UPDATE tables SET due = NEW.due WHERE id = NEW.id AND due IS NOT NEW.due;
    INSERT INTO entries SELECT NEW.id, NEW.head + 1 + key, CAST(value AS BLOB), NEW.at,
            NEW.at + json_extract(NEW.checksums, '$[' || key || ']')
        FROM json_each(NEW.entries);
    INSERT INTO listings VALUES (NEW.id, NEW.at, NEW.status, NEW.listing);
END;

-- These views are subroutines. A trigger whose WHEN is false costs next to nothing.
CREATE TEMP VIEW listings (id, at, status, listing) AS SELECT 0, 0, 0, 0;
CREATE TEMP TRIGGER list INSTEAD OF INSERT ON listings WHEN NEW.listing IS NOT NULL BEGIN
    INSERT INTO new_changes SELECT application, tables.id, json_extract(value, '$[0]'),
            json_extract(value, '$[1]'), NEW.at, summary
        FROM tables CROSS JOIN json_each(NEW.listing, '$[2]') WHERE tables.id = NEW.id;
    INSERT INTO new_terms VALUES (
        NEW.id, NEW.status, json_extract(NEW.listing, '$[3]'), json_extract(NEW.listing, '$[4]'));
END;

CREATE TEMP VIEW new_terms (id, status, terms, users) AS SELECT 0, 0, 0, 0;
CREATE TEMP TRIGGER set_terms INSTEAD OF INSERT ON new_terms WHEN NEW.terms IS NOT NULL BEGIN
    DELETE FROM terms WHERE table_id = NEW.id
        AND (status <> NEW.status OR term NOT IN (SELECT value FROM json_each(NEW.terms)));
    INSERT OR IGNORE INTO terms SELECT NEW.id, value, NEW.status, created
        FROM tables, json_each(NEW.terms) WHERE tables.id = NEW.id;
    INSERT OR IGNORE INTO visits SELECT NEW.id, value, application
        FROM tables, json_each(NEW.users) WHERE tables.id = NEW.id;
END;

-- With one writer, a change can be given its position as it is written.
CREATE TEMP VIEW new_changes (application, table_id, kind, user_id, at, summary)
    AS SELECT 0, 0, 0, 0, 0, 0;
CREATE TEMP TRIGGER add_change INSTEAD OF INSERT ON new_changes BEGIN
    INSERT INTO changes VALUES (
        1 + max(NEW.at * 1000, coalesce(
            (SELECT max(position) FROM changes), (SELECT max(trimmed) FROM feeds), 0)),
        NEW.application, NEW.table_id, NEW.kind, NEW.user_id, NEW.at, NEW.summary);
    DELETE FROM changes WHERE NEW.kind = 'turn' AND table_id = NEW.table_id AND kind = 'turn'
        AND position < last_insert_rowid();
END;
"""
WRITE_BATCH = "INSERT INTO writes SELECT {} FROM json_each(?)".format(
    ", ".join(f"json_extract(value, '$[{column}]')" for column in range(10))
)
SEPARATOR = b"\x1e"  # JSON cannot hold a bare control character
READ_LOG = f"""SELECT CAST(ifnull(header, '') AS BLOB), checksum, seq, due, failures, summary,
        (SELECT at FROM entries WHERE table_id = $1 AND seq = $2), entries, checksums
    FROM tables, (
        SELECT CAST(group_concat(entry, char({ord(SEPARATOR)})) AS BLOB) AS entries,
            json_group_array(checksum - ifnull(at, 0)) AS checksums
        FROM (SELECT * FROM entries WHERE table_id = $1 AND seq > $2 ORDER BY seq LIMIT $3))
    WHERE id = $1 AND seq IS NOT NULL"""
