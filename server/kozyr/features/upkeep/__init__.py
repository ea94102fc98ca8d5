"""Looking after stored tables: expiry, upgrades and checks."""
