# Completion of jaotc-c for bash, and for zsh after bashcompinit. The options are those that the help lists.
_jaotc_c() {
  local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]} choices
  # bash makes a word of each '='.
  if [[ $word == = ]]; then
    word=
  elif [[ $option == = ]]; then
    option=${COMP_WORDS[COMP_CWORD - 2]}
  fi
  case $option:$word in
  --emit:*) choices="ssa llvm asm" ;;
  --gc:*) choices="parallel serial epsilon" ;;
  --target:*) choices="aarch64-linux-gnu riscv64-linux-gnu x86_64-linux-gnu" ;;
  -march:*) choices="native x86-64-v2 x86-64-v3 x86-64-v4" ;;
  *:-*) choices=$("${COMP_WORDS[0]}" --help-all | grep -oE -- '(^  |, |\.\.\. )--?[A-Za-z][A-Za-z0-9-]*' | sed 's/.* //') ;;
  *) choices= ;; # The shell goes on to file names.
  esac
  # shellcheck disable=SC2207
  COMPREPLY=($(compgen -W "$choices" -- "$word"))
}
complete -o default -F _jaotc_c jaotc-c
