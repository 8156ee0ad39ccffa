flocksim_ship(sim_lesson ${PROJECT_SOURCE_DIR}/scenarios/lessons SHIPPED_LESSONS sim/lesson/lesson.h)
