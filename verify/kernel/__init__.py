"""The only code that decides: it checks witnesses and certificates, and gives the verdict."""
