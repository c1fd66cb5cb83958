// What each method of Rapier's wrappers does, which decides how the kernel guards it.
// The build stops if Rapier has a class or a method that is not here, or lacks one that is.

export const KINDS = {
  read: 'changes nothing',
  write: 'changes the world',
  search: 'needs the search tree or the contacts to be up to date',
  searchAndWrite: 'searches, and changes the world',
  list: 'calls back for each wrapper',
  listHits: 'searches, and calls back for each hit until the callback returns false',
  listPairs: 'searches, and calls back for each collider',
  property: 'is a getter, which reads, or a setter, which writes',
  alias: 'does what a method of World does',
  internal: 'is only for Rapier and the kernel to call',
};

/** These are values that stand for nothing in a world, as are the shapes. They need no guards. */
export const VALUE_CLASSES = [
  'ColliderDesc',
  'EventQueue',
  'JointData',
  'Ray',
  'RigidBodyDesc',
  'SdpMatrix3',
  'Shape',
  'SoftBodyDesc',
  'SoftBodyMaterial',
  'SoftBodyTearEvent',
  'SoftMeshBinding',
  'SoftRecoverySettings',
  'TempContactForceEvent',
  'TempContactManifold',
];

/** By class and kind: the methods' names, between spaces. */
export const METHODS: Record<string, Partial<Record<keyof typeof KINDS, string>>> = {
  BroadPhase: {
    search: `
      castRay castRayAndGetNormal intersectionsWithRay intersectionWithShape projectPoint
      projectPointAndGetFeature intersectionsWithPoint castShape intersectionsWithShape
      collidersWithAabbIntersectingAabb`,
    internal: 'free',
  },
  CCDSolver: {
    internal: 'free',
  },
  Collider: {
    read: `
      clearShapeCache isValid translation translationWrtParent rotation rotationWrtParent isSensor isEnabled
      frictionCombineRule restitutionCombineRule contactSkin activeHooks activeEvents activeCollisionTypes
      contactForceEventThreshold shapeType halfExtents radius roundRadius halfHeight vertices indices
      heightfieldHeights heightfieldScale heightfieldNRows heightfieldNCols parent softBody isDeformable
      friction restitution density mass volume collisionGroups solverGroups`,
    write: `
      setSensor setShape setEnabled setRestitution setFriction setFrictionCombineRule
      setRestitutionCombineRule setCollisionGroups setSolverGroups setContactSkin setActiveHooks
      setActiveEvents setContactForceEventThreshold setActiveCollisionTypes setDensity setMass
      setMassProperties setTranslation setTranslationWrtParent setRotation setRotationWrtParent
      setHalfExtents setRadius setRoundRadius setHalfHeight setVoxel propagateVoxelChange combineVoxelStates`,
    search: `
      containsPoint projectPoint intersectsRay castShape castCollider intersectsShape contactShape
      contactCollider castRay castRayAndGetNormal`,
    property: 'shape',
    internal: 'finalizeDeserialization ensureShapeIsCached',
  },
  ColliderSet: {
    read: 'get len contains getAll',
    list: 'forEach',
    alias: 'createCollider remove',
    internal: `
      free castClosure finalizeDeserialization createDeformableCollider mapNewColliders unmapRemovedColliders
      unmap`,
  },
  DebugRenderPipeline: {
    internal: 'free render',
  },
  DynamicRayCastVehicleController: {
    read: `
      currentVehicleSpeed chassis numWheels wheelChassisConnectionPointCs wheelSuspensionRestLength
      wheelMaxSuspensionTravel wheelRadius wheelSuspensionStiffness wheelSuspensionCompression
      wheelSuspensionRelaxation wheelMaxSuspensionForce wheelBrake wheelSteering wheelEngineForce
      wheelDirectionCs wheelAxleCs wheelFrictionSlip wheelSideFrictionStiffness wheelRotation
      wheelForwardImpulse wheelSideImpulse wheelSuspensionForce wheelContactNormal wheelContactPoint
      wheelSuspensionLength wheelHardPoint wheelIsInContact wheelGroundObject`,
    write: `
      free addWheel setWheelChassisConnectionPointCs setWheelSuspensionRestLength setWheelMaxSuspensionTravel
      setWheelRadius setWheelSuspensionStiffness setWheelSuspensionCompression setWheelSuspensionRelaxation
      setWheelMaxSuspensionForce setWheelBrake setWheelSteering setWheelEngineForce setWheelDirectionCs
      setWheelAxleCs setWheelFrictionSlip setWheelSideFrictionStiffness`,
    searchAndWrite: 'updateVehicle',
    property: 'indexUpAxis indexForwardAxis setIndexForwardAxis',
  },
  ImpulseJoint: {
    read: 'isValid body1 body2 type frameX1 frameX2 anchor1 anchor2 contactsEnabled',
    write: 'setAnchor1 setAnchor2 setFrameX1 setFrameX2 setLocalFrame1 setLocalFrame2 setContactsEnabled',
    internal: 'finalizeDeserialization',
  },
  ImpulseJointSet: {
    read: 'forEachJointHandleAttachedToRigidBody len contains get getAll',
    list: 'forEach',
    alias: 'createJoint remove',
    internal: 'free finalizeDeserialization unmap unmapRemovedJoints',
  },
  IntegrationParameters: {
    write: 'free',
    property: `
      dt contact_erp lengthUnit normalizedAllowedLinearError normalizedPredictionDistance numSolverIterations
      numInternalPgsIterations maxCcdSubsteps softBodiesResweepStrain softBodiesMaxExtraSubsteps
      softBodiesContactStiffening softBodiesRecovery softBodiesFemLinearTolerance
      softBodiesFemMaxLinearIterations softBodiesFemMaxDenseDofs contact_natural_frequency`,
  },
  IslandManager: {
    read: 'forEachActiveRigidBodyHandle',
    internal: 'free',
  },
  KinematicCharacterController: {
    read: `
      up applyImpulsesToDynamicBodies characterMass offset normalNudgeFactor slideEnabled autostepMaxHeight
      autostepMinWidth autostepIncludesDynamicBodies autostepEnabled maxSlopeClimbAngle minSlopeSlideAngle
      snapToGroundDistance snapToGroundEnabled computedMovement computedGrounded numComputedCollisions
      computedCollision`,
    write: `
      free setUp setApplyImpulsesToDynamicBodies setCharacterMass setOffset setNormalNudgeFactor
      setSlideEnabled enableAutostep disableAutostep setMaxSlopeClimbAngle setMinSlopeSlideAngle
      enableSnapToGround disableSnapToGround`,
    searchAndWrite: 'computeColliderMovement',
  },
  MultibodyJoint: {
    read: 'isValid contactsEnabled',
    write: 'setContactsEnabled',
  },
  MultibodyJointSet: {
    read: 'len contains get forEachJointHandleAttachedToRigidBody getAll',
    list: 'forEach',
    alias: 'createJoint remove',
    internal: 'free unmap unmapRemovedJoints',
  },
  NarrowPhase: {
    search: 'contactPairsWith intersectionPairsWith contactPair intersectionPair',
    internal: 'free',
  },
  PhysicsPipeline: {
    internal: 'free step',
  },
  PidController: {
    write: `
      free setKp setKi setKd setAxes resetIntegrals applyLinearCorrection applyAngularCorrection
      linearCorrection angularCorrection`,
  },
  PrismaticImpulseJoint: {
    read: 'rawAxis',
  },
  PrismaticMultibodyJoint: {
    read: 'rawAxis',
  },
  RevoluteImpulseJoint: {
    read: 'rawAxis',
  },
  RevoluteMultibodyJoint: {
    read: 'rawAxis',
  },
  RigidBody: {
    read: `
      isValid dominanceGroup additionalSolverIterations additionalPgsIterations isSoftFrame softBody
      softCluster softCcdPrediction translation rotation nextTranslation nextRotation gravityScale linvel
      velocityAtPoint angvel mass effectiveInvMass invMass localCom worldCom invPrincipalInertia
      principalInertia principalInertiaLocalFrame effectiveWorldInvInertia effectiveAngularInertia
      isCcdEnabled numColliders collider isEnabled bodyType isSleeping isMoving isFixed isKinematic isDynamic
      linearDamping angularDamping userForce userTorque`,
    write: `
      lockTranslations lockRotations setEnabledTranslations restrictTranslations setEnabledRotations
      restrictRotations setDominanceGroup setAdditionalPgsIterations setAdditionalSolverIterations enableCcd
      setSoftCcdPrediction setTranslation setLinvel setGravityScale setRotation setAngvel
      setNextKinematicTranslation setNextKinematicRotation sleep wakeUp setEnabled setBodyType
      setLinearDamping recomputeMassPropertiesFromColliders setAdditionalMass setAdditionalMassProperties
      setAngularDamping resetForces resetTorques addForce applyImpulse addTorque applyTorqueImpulse
      addForceAtPoint applyImpulseAtPoint`,
    internal: 'finalizeDeserialization',
  },
  RigidBodySet: {
    read: 'len contains get getAll',
    list: 'forEach forEachActiveRigidBody',
    alias: 'createRigidBody remove',
    internal: 'free finalizeDeserialization mapNewBodies unmapRemovedBodies',
  },
  SerializationPipeline: {
    internal: 'free serializeAll deserializeAll',
  },
  SoftBody: {
    read: `
      isValid topologyVersion numParticles particlePosition particlePositions particleVelocity
      particleVelocities particleRestPosition particleMass isParticlePinned isParticleOnSurface
      isParticleDamaged numAttachments attachmentParticle attachmentBody numEdges edges edgeRestLength
      isEdgeBend edgeImpulse edgeStress edgePlasticStrain edgeTearResistance numCells cells cellRestVolume
      cellStress cellStiffnessScale cellTearResistance numDihedrals dihedrals dihedralRestAngle boundary
      material cellModel solver volumePreservationEnabled restVolume volume volumeFactor particleRadius
      rootBody origin pieces centerOfMass mass isSleeping isEnabled linearDamping gravityScale
      hasPendingTears numClusters isClusterLive clusterProxy clusterParticles clusterShapeMatchingEnabled
      numMeshes meshCluster meshCollider isMeshSkinned meshCollisionEnabled isMeshOriented meshVertices
      meshIndices meshOfCollider`,
    write: `
      setParticlePosition setParticleVelocity setParticleKinematicTarget setParticlePinned attachParticle
      detachParticle setMaterial setSolver enableVolumePreservation setVolumeFactor resetPlasticity wakeUp
      setEnabled setAdditionalPgsIterations addForce addParticleForce resetForces applyImpulse
      applyParticleImpulse applyImpulseAtPoint applyRadialImpulse tearEdge tearCell
      enableClusterShapeMatching setClusterStiffnessScale setClusterEdgeSoftness setClusterTearResistance
      setClusterPinned setClusterKinematicTarget`,
    internal: 'finalizeDeserialization',
  },
  SoftBodySet: {
    read: 'len contains get getAll',
    list: 'forEach',
    alias: 'createSoftBody remove',
    internal: `
      free finalizeDeserialization addCluster removeCluster tear cut finishTopologyChange mapNewSoftBodies
      wakeUp`,
  },
  SphericalImpulseJoint: {
    write: `
      configureMotorModel setMotorMaxForce configureMotorVelocity configureMotorPosition configureMotor`,
  },
  UnitImpulseJoint: {
    read: 'limitsEnabled limitsMin limitsMax',
    write: `
      setLimits configureMotorModel setMotorMaxForce configureMotorVelocity configureMotorPosition
      configureMotor`,
  },
  World: {
    read: `
      takeSnapshot debugRender mapNewSoftBodies getRigidBody getCollider getImpulseJoint getMultibodyJoint
      getSoftBody timingStep timingCollisionDetection timingBroadPhase timingNarrowPhase timingSolver
      timingVelocityAssembly timingVelocityResolution timingVelocityUpdate timingVelocityWriteback timingCcd
      timingCcdToiComputation timingCcdBroadPhase timingCcdNarrowPhase timingCcdSolver
      timingIslandConstruction timingUserChanges`,
    write: `
      free step propagateModifiedBodyPositionsToColliders createRigidBody createCharacterController
      removeCharacterController createPidController removePidController createVehicleController
      removeVehicleController createCollider createSoftBody createDeformableCollider addSoftBodyCluster
      removeSoftBodyCluster tearSoftBody cutSoftBody wakeUpSoftBody createImpulseJoint createMultibodyJoint
      removeRigidBody removeSoftBody removeCollider removeImpulseJoint removeMultibodyJoint`,
    search: `
      castRay castRayAndGetNormal intersectionWithShape projectPoint projectPointAndGetFeature castShape
      contactPair intersectionPair`,
    list: 'forEachCollider forEachRigidBody forEachActiveRigidBody forEachSoftBody',
    listHits: `
      intersectionsWithRay intersectionsWithPoint intersectionsWithShape collidersWithAabbIntersectingAabb`,
    listPairs: 'contactPairsWith intersectionPairsWith',
    property: `
      timestep lengthUnit numSolverIterations numInternalPgsIterations maxCcdSubsteps profilerEnabled`,
  },
};
