check: grants-the-least
