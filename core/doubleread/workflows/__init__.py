"""The only code that joins the store to computation. Private: `Project` is the public way in."""
