check: changes-the-schema
