DO .1 <- '#1$#2
DO .2 <- '#1$#2"~#3
DO .3 <- #1$#2'~#3
PLEASE GIVE UP
