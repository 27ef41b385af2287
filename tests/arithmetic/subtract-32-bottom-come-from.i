        DO NOTE READS TWO NUMBERS OF 32 BITS, AND PRINTS THEIR DIFFERENCE, BY PASSING BORROWS.
        DO NOTE THE LOOP IS MADE WITH COME FROM, AND TESTS AT THE BOTTOM.
        DO WRITE IN :11 + :12
        PLEASE COME FROM (101)
        DO :13 <- "'&"'?":11~'#65535$#0'"$#65535'~'#0$#65535'"$":12~'#65535$#0'"'~'#0$#65535'"
            $"'&"'?":11~'#0$#65535'"$#65535'~'#0$#65535'"$":12~'#0$#65535'"'~'#0$#65535'"
        DO :11 <- "'?":11~'#65535$#0'"$":12~'#65535$#0'"'~'#0$#65535'"
            $"'?":11~'#0$#65535'"$":12~'#0$#65535'"'~'#0$#65535'"
        PLEASE :12 <- ":13~'#0$#65535'"$"'":13~'#65535$#0'"$#0'~'#32767$#1'"
        DO .5 <- '?"':12~:12'~#1"$#1'~#3
        DO (102) NEXT
(101)   DO NOTE AROUND AGAIN.
(102)   PLEASE (9) NEXT
        DO FORGET #1
        DO READ OUT :11
        PLEASE GIVE UP

        DO NOTE EVERY TEST ENDS HERE, WITH .5 AT 1 FOR NO AND 2 FOR YES.
(9)     DO RESUME .5
