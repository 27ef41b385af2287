        DO NOTE FLOATING POINT. SUMS FOUR FUNCTIONS AT N EQUAL STEPS OF X FROM 0 TO 1.
        DO WRITE IN .10
        DO :1 <- #1
        PLEASE (5060) NEXT
        DO :10 <- :2
        DO :1 <- .10
        DO (5060) NEXT
        PLEASE :11 <- :2
        DO :21 <- #0
        DO :22 <- #0
        DO :23 <- #0
        PLEASE :24 <- #0
        DO COME FROM (10)
        DO :1 <- .10
        DO (5060) NEXT
        PLEASE :1 <- :2
        DO :2 <- :11
        DO (5040) NEXT
        DO :12 <- :3
        PLEASE NOTE :13 IS THE SQUARE OF X
        DO :1 <- :12
        DO :2 <- :12
        DO (5030) NEXT
        PLEASE :13 <- :3
        DO NOTE :21 SUMS THE HEIGHTS OF A QUARTER CIRCLE
        DO :1 <- :10
        DO :2 <- :13
        PLEASE (5010) NEXT
        DO :1 <- :3
        DO (5100) NEXT
        DO :1 <- :21
        PLEASE (5000) NEXT
        DO :21 <- :3
        DO NOTE :22 SUMS THE SLOPES OF THE ARCTANGENT
        DO :1 <- :10
        PLEASE :2 <- :13
        DO (5000) NEXT
        DO :14 <- :3
        DO :2 <- :14
        PLEASE (5040) NEXT
        DO :1 <- :22
        DO :2 <- :3
        DO (5000) NEXT
        PLEASE :22 <- :3
        DO NOTE :23 SUMS SIN X TIMES EXP X
        DO :1 <- :12
        DO (5200) NEXT
        PLEASE :15 <- :2
        DO (5120) NEXT
        DO :1 <- :15
        DO (5030) NEXT
        PLEASE :1 <- :23
        DO :2 <- :3
        DO (5000) NEXT
        DO :23 <- :3
        PLEASE NOTE :24 SUMS THE LOGARITHMS OF 1 PLUS THE SQUARE
        DO :1 <- :14
        DO (5110) NEXT
        DO :1 <- :24
        PLEASE (5000) NEXT
        DO :24 <- :3
        DO .1 <- .10
        DO .2 <- #1
        PLEASE (1010) NEXT
        DO .10 <- .3
        DO .5 <- '?"'.10~.10'~#1"$#1'~#3
(10)    DO (11) NEXT
(11)    PLEASE (9) NEXT
        DO FORGET #1
        DO :1 <- :21
        DO (20) NEXT
        PLEASE :1 <- :22
        DO (20) NEXT
        DO :1 <- :23
        DO (20) NEXT
        PLEASE :1 <- :24
        DO (20) NEXT
        DO GIVE UP

(20)    DO NOTE PRINTS :1 OVER N IN DECIMAL FORM
        PLEASE :2 <- :11
        DO (5040) NEXT
        DO :1 <- :3
        DO (5080) NEXT
        PLEASE READ OUT :2
        DO RESUME #1

        DO NOTE THE TEST ENDS HERE, WITH .5 AT 1 FOR ZERO AND 2 OTHERWISE
(9)     DO RESUME .5
