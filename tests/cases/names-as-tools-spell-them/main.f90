call solve()
CALL SHOUT()
