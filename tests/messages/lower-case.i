DO .1 <- #1
do read out .1
DO NOTE A COMMENT
please .2 <- #2
PLEASE GIVE UP
