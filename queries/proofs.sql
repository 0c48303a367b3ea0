-- name: ProofsDelete :exec
DELETE FROM proofs WHERE change = ?;

-- name: ProofInsert :exec
INSERT INTO proofs (change, package, sha, at, requirement, digest, test, evidence, replaces, kept)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: ProofsPending :many
-- Here and below, `reverted` is a JSON array with the origins of the changes to leave out.
SELECT f.* FROM changes c CROSS JOIN proofs f CROSS JOIN packages p
WHERE c.state NOT IN ('archived', 'canceled') AND f.change = c.key AND f.requirement <> '' AND f.test <> ''
  AND p.change = f.change AND p.id = f.package AND p.state = 'done'
  AND instr(CAST(sqlc.arg(reverted) AS TEXT), json_quote(c.origin)) = 0
ORDER BY f.at, c.origin, f.package, f.rowid;

-- name: ProofsOfWording :many
SELECT f.* FROM proofs f JOIN changes c ON c.key = f.change JOIN packages p ON p.change = f.change AND p.id = f.package
WHERE f.requirement = sqlc.arg(requirement) AND f.digest = sqlc.arg(digest) AND f.test <> '' AND p.state = 'done'
  AND c.state <> 'canceled' AND instr(CAST(sqlc.arg(reverted) AS TEXT), json_quote(c.origin)) = 0
ORDER BY f.at, c.origin, f.package, f.rowid;

-- name: UnshownRequirements :many
-- The gate of accept: what a done package left to another, and no done package showed. An empty id stands for the
-- test that a fix needs. A package that was verified without `proof` has no rows, and was asked for nothing.
SELECT DISTINCT f.requirement FROM proofs f JOIN packages p ON p.change = f.change AND p.id = f.package
WHERE f.change = sqlc.arg(change) AND p.state = 'done' AND f.evidence = 'deferred'
  AND (f.requirement = '' OR EXISTS (
    SELECT 1 FROM requirements r WHERE r.change = f.change AND 'REQ-' || r.number = f.requirement AND r.digest = f.digest))
  AND NOT EXISTS (
    SELECT 1 FROM packages o
    WHERE o.change = f.change AND o.state = 'done'
      AND (f.requirement = '' OR json_extract(o.covers, '$."' || f.requirement || '"') = f.digest)
      AND NOT EXISTS (
        SELECT 1 FROM proofs g
        WHERE g.change = o.change AND g.package = o.id AND g.requirement = f.requirement AND g.evidence = 'deferred'))
ORDER BY length(f.requirement), f.requirement;

-- name: DeliveredAt :many
-- The packages that were done before a time, and whose verified commit is one of some. `commits` is a JSON array.
SELECT CAST(c.id || '/' || p.id AS TEXT) AS ref
FROM packages p CROSS JOIN events e CROSS JOIN changes c
WHERE p.state = 'done' AND e.key = p.event AND c.key = p.change AND e.sha <> '' AND e.at < sqlc.arg(until)
  AND instr(CAST(sqlc.arg(commits) AS TEXT), json_quote(e.sha))
ORDER BY e.at;
