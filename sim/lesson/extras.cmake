flocksim_ship(sim_lesson ${PROJECT_SOURCE_DIR}/scenarios/lessons/*.yaml SHIPPED_LESSONS
              sim/lesson/lesson.h)
