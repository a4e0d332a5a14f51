"""`tesc reproduce`: `parts` measure and write JSON, and `report` turns that JSON into a page with plots."""
