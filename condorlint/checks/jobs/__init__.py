"""Rules that ask the rehearsal what becomes of jobs."""
