"""What screens are made of. None of it parses text as markup."""
