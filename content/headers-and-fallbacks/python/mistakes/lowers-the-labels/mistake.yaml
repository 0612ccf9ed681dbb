check: uploads
