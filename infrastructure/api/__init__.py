"""What every REST call shares."""
