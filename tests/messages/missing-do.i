DO .1 <- #1
.2 <- #2
PLEASE GIVE UP
