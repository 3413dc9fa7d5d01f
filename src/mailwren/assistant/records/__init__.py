"""Records: the invoices, trips and other things that mail is about."""
