        DO NOTE EACH FORGET ENDS A JUMP OR A BRANCH
        DO WRITE IN .1
        DO (1) NEXT
        PLEASE GIVE UP
(1)     DO (2) NEXT
(2)     DO FORGET #1
        DO .5 <- "?'.1~.1'$#1"~#3
        PLEASE (3) NEXT
        DO .1 <- .1~#65534
        DO (2) NEXT
(3)     DO (1001) NEXT
        PLEASE FORGET #1
        DO RESUME #1
