        DO NOTE READS TWO NUMBERS OF 32 BITS, AND PRINTS THE FIRST LESS 1, THEN THE SECOND.
        DO NOTE A BIT WALKS UP FROM THE LOWEST PLACE, AND FLIPS EACH BIT THAT IT MEETS.
        DO WRITE IN :11 + :12
        PLEASE :16 <- #1
        DO COME FROM (101)
        DO :11 <- "'?":11~'#65535$#0'"$":16~'#65535$#0'"'~'#0$#65535'"
            $"'?":11~'#0$#65535'"$":16~'#0$#65535'"'~'#0$#65535'"
        DO .5 <- '?"':11~:16'~#1"$#1'~#3
        PLEASE (102) NEXT
        DO :16 <- ":16~'#0$#65535'"$"'":16~'#65535$#0'"$#0'~'#32767$#1'"
        DO .5 <- '?"':16~:16'~#1"$#1'~#3
        PLEASE (103) NEXT
(101)   DO NOTE AROUND AGAIN.
(102)   DO (9) NEXT
        DO FORGET #1
        PLEASE (104) NEXT
(103)   DO (9) NEXT
(104)   DO FORGET #1
        DO READ OUT :11 + :12
        PLEASE GIVE UP

        DO NOTE EVERY TEST ENDS HERE, WITH .5 AT 1 FOR NO AND 2 FOR YES.
(9)     DO RESUME .5
