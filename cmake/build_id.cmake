# Writes OUTPUT, a source file that names this build by the files in LIST, the version and the compiler.
file(STRINGS ${LIST} sources ENCODING UTF-8)
set(digests ${COMPILER})
foreach(source ${sources})
  file(SHA256 ${source} digest)
  string(APPEND digests ${digest})
endforeach()
string(SHA256 digest "${digests}")
string(SUBSTRING ${digest} 0 12 digest)
file(WRITE ${OUTPUT} "#include \"wire/build_id.hpp\"
const char* packraid::wire::build_id() { return \"${VERSION}+${digest}\"; }
")
