-- A search reads the postings of one facet at a time, by their key.
DROP INDEX postings_in_order;
