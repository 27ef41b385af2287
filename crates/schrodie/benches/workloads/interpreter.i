        DO NOTE AN INTERPRETER LOOP FOR A MACHINE WITH AN ACCUMULATOR, .11, AND REGISTERS, ,2.
        DO NOTE A ROW OF ,1 HOLDS AN OPERATION, ITS REGISTER, THE NEXT ROW, AND THE ROW AFTER A ZERO.
        DO NOTE THE OPERATIONS ARE LOAD, ADD, STORE, EXCLUSIVE OR, AND DECREMENT.
        DO ,1 <- #10 BY #4
        DO ,1 SUB #1 #1 <- #1
        PLEASE ,1 SUB #1 #2 <- #2
        DO ,1 SUB #1 #3 <- #2
        DO ,1 SUB #1 #4 <- #2
        DO ,1 SUB #2 #1 <- #2
        PLEASE ,1 SUB #2 #2 <- #3
        DO ,1 SUB #2 #3 <- #3
        DO ,1 SUB #2 #4 <- #3
        DO ,1 SUB #3 #1 <- #3
        DO ,1 SUB #3 #2 <- #2
        PLEASE ,1 SUB #3 #3 <- #4
        DO ,1 SUB #3 #4 <- #4
        DO ,1 SUB #4 #1 <- #4
        DO ,1 SUB #4 #2 <- #1
        DO ,1 SUB #4 #3 <- #5
        PLEASE ,1 SUB #4 #4 <- #5
        DO ,1 SUB #5 #1 <- #2
        DO ,1 SUB #5 #2 <- #2
        DO ,1 SUB #5 #3 <- #6
        PLEASE ,1 SUB #5 #4 <- #6
        DO ,1 SUB #6 #1 <- #3
        DO ,1 SUB #6 #2 <- #3
        DO ,1 SUB #6 #3 <- #7
        DO ,1 SUB #6 #4 <- #7
        PLEASE ,1 SUB #7 #1 <- #5
        DO ,1 SUB #7 #2 <- #4
        DO ,1 SUB #7 #3 <- #1
        DO ,1 SUB #7 #4 <- #8
        DO ,1 SUB #8 #1 <- #1
        PLEASE ,1 SUB #8 #2 <- #5
        DO ,1 SUB #8 #3 <- #9
        DO ,1 SUB #8 #4 <- #9
        DO ,1 SUB #9 #1 <- #3
        PLEASE ,1 SUB #9 #2 <- #4
        DO ,1 SUB #9 #3 <- #10
        DO ,1 SUB #9 #4 <- #10
        DO ,1 SUB #10 #1 <- #5
        DO ,1 SUB #10 #2 <- #1
        PLEASE ,1 SUB #10 #3 <- #1
        DO ,1 SUB #10 #4 <- #0
        DO ,2 <- #5
        DO WRITE IN .1
        DO ,2 SUB #1 <- .1
        PLEASE ,2 SUB #2 <- #1
        DO ,2 SUB #3 <- #1
        DO ,2 SUB #4 <- #1000
        DO ,2 SUB #5 <- #1000
        PLEASE .10 <- #1
        DO .11 <- #0
        DO COME FROM (10)
        DO .12 <- ,1 SUB .10 #2
        DO .13 <- #3
        PLEASE (100) NEXT
        DO .10 <- ,1 SUB .10 .13
        DO .5 <- '?"'.10~.10'~#1"$#1'~#3
(10)    DO (11) NEXT
(11)    PLEASE (9) NEXT
        DO FORGET #1
        DO READ OUT ,2 SUB #2
        DO READ OUT ,2 SUB #3
        DO GIVE UP

        DO NOTE EVERY TEST ENDS HERE, WITH .5 AT 1 FOR ZERO AND 2 OTHERWISE
(9)     PLEASE RESUME .5

(100)   DO (101) NEXT
        DO .1 <- ,2 SUB .12
        DO .2 <- #1
        DO (1010) NEXT
        PLEASE ,2 SUB .12 <- .3
        DO .5 <- '?"'.3~.3'~#1"$#1'~#3
        DO (9) NEXT
        DO .13 <- #4
        PLEASE RESUME #1
(101)   DO (102) NEXT
        DO .11 <- '?.11$",2 SUB .12"'~'#0$#65535'
        DO RESUME #2
(102)   DO (103) NEXT
        PLEASE ,2 SUB .12 <- .11
        DO RESUME #3
(103)   DO (104) NEXT
        DO .1 <- .11
        DO .2 <- ,2 SUB .12
        PLEASE (1009) NEXT
        DO .11 <- .3
        DO RESUME #4
(104)   DO (105) NEXT
        PLEASE .11 <- ,2 SUB .12
        DO RESUME #5
(105)   DO RESUME ,1 SUB .10 #1
