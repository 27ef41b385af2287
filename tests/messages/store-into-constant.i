DO .3 <- .1/#5
DO .1 <- #6
PLEASE GIVE UP
