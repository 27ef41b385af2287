        DO ::1 <- #4
        DO READ OUT ::1
        PLEASE GIVE UP
