// GCC has this header and Clang's own lack it. These are OpenMP's usual calls, for the front end.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

int omp_get_dynamic(void);
int omp_get_level(void);
int omp_get_max_threads(void);
int omp_get_nested(void);
int omp_get_num_procs(void);
int omp_get_num_threads(void);
int omp_get_thread_limit(void);
int omp_get_thread_num(void);
double omp_get_wtime(void);
int omp_in_parallel(void);
void omp_set_dynamic(int enabled);
void omp_set_max_active_levels(int count);
void omp_set_nested(int enabled);
void omp_set_num_threads(int count);

typedef struct {
  int state;
} omp_lock_t;

void omp_init_lock(omp_lock_t *lock);
void omp_destroy_lock(omp_lock_t *lock);
void omp_set_lock(omp_lock_t *lock);
void omp_unset_lock(omp_lock_t *lock);
int omp_test_lock(omp_lock_t *lock);

#ifdef __cplusplus
}
#endif
