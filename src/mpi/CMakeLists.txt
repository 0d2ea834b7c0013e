weft_layer(mpi ON jobs)
add_library(weft::mpi ALIAS weft_mpi)
target_link_libraries(weft_mpi PRIVATE MPI::MPI_CXX)
