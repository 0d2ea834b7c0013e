# Writes OUTPUT, which defines compiler_identity() as a hash of the files in SOURCES.
set(hashes "")
foreach(source IN LISTS SOURCES)
  file(SHA256 "${source}" hash)
  string(APPEND hashes "${hash}")
endforeach()
string(SHA256 identity "${hashes}")
file(WRITE "${OUTPUT}"
     "namespace weft::detail {\nconst char* compiler_identity() { return \"${identity}\"; }\n}\n")
