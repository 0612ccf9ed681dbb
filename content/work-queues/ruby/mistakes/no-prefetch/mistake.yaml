check: shares-fairly
